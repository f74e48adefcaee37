controllers: true
define:
  steps:
    - &secret
      post: $core/secrets
      body:
        metadata: {name: s, annotations: {kubernetes.io/service-account.name: robot}}
        type: kubernetes.io/service-account-token
cases:
  - name: it is filled
    steps:
      - {post: $core/serviceaccounts, body: {metadata: {name: robot}}}
      - *secret
      - get: $core/secrets/s
        until: {body.metadata.managedFields.1.manager: kube-controller-manager}
        mask: [body.data.token, body.data.ca\.crt]
  - name: without its account it is deleted
    steps:
      - *secret
      - {get: $core/secrets/s, until: {status: 404}}
