// An idle client with a ticker, as a controller has. It reports how many ticks ten minutes held.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

func main() {
	watch, err := http.Get(os.Getenv("RACEWAY_URL") + "/api/v1/configmaps?watch=true")
	if err != nil {
		panic(err)
	}
	go io.Copy(io.Discard, watch.Body)

	ticker, end := time.NewTicker(250*time.Millisecond), time.After(10*time.Minute+100*time.Millisecond)
	for ticks := 0; ; ticks++ {
		select {
		case <-ticker.C:
		case <-end:
			fmt.Println(ticks, "ticks")
			return
		}
	}
}
