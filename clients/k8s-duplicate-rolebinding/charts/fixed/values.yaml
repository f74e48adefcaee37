operator:
  create: true
  # Or ClusterRoleBinding.
  bindingKind: RoleBinding
  # For a release in kube-system, these two are the same.
  watchNamespace:
    - "{{ .Release.Namespace }}"
    - kube-system
