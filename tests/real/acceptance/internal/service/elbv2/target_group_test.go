// Takes the steps of an acceptance test with the standard library alone. The framework would serve
// the provider from this process; here the program that PROVIDER names serves in its debug mode.
// Nothing here knows of Raceway.
package elbv2

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

const configuration = `
resource "aws_lb_target_group" "test" {
  name        = "tf-acc-test"
  target_type = "lambda"
  tags        = { Name = "tf-acc-test" }
}`

// serveProvider returns the variable with which Terraform attaches to the provider.
func serveProvider(t *testing.T) string {
	provider := exec.Command(os.Getenv("PROVIDER"), "-debug")
	output, _ := provider.StdoutPipe()
	if err := provider.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { provider.Process.Kill(); provider.Wait() })
	announcement := regexp.MustCompile(`(TF_REATTACH_PROVIDERS=)'(.*)'`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if found := announcement.FindStringSubmatch(lines.Text()); found != nil {
			return found[1] + found[2]
		}
	}
	t.Fatal("the provider did not start")
	return ""
}

func TestAccTargetGroup_tags(t *testing.T) {
	if os.Getenv("TF_ACC") == "" {
		t.Skip("TF_ACC is not set")
	}
	folder, attachment := t.TempDir(), serveProvider(t)
	if err := os.WriteFile(filepath.Join(folder, "main.tf"), []byte(configuration), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][]string{
		{"init"},
		{"apply", "-auto-approve"},
		{"plan", "-detailed-exitcode"},
		{"destroy", "-auto-approve"},
	} {
		terraform := exec.Command("terraform", append(step, "-input=false", "-no-color")...)
		terraform.Dir, terraform.Env = folder, append(os.Environ(), attachment)
		if output, err := terraform.CombinedOutput(); err != nil {
			t.Fatalf("terraform %s: %v\n%s", step[0], err, output)
		}
	}
}
