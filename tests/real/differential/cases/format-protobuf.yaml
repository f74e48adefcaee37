# A comment gives what each body holds, unless kubectl 1.34 sent it.
cases:
  - name: what kubectl create sends
    steps:
      - post: /api/v1/namespaces
        type: protobuf
        base64: azhzAAoPCgJ2MRIJTmFtZXNwYWNlEh0KFQoFYmFzZTISABoAIgAqADIAOABCABIAGgIKABoAIgA=
      - post: /apis/rbac.authorization.k8s.io/v1/namespaces/base2/roles
        type: protobuf
        base64: azhzAAokChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgRSb2xlEjAKFgoBchIAGgViYXNlMiIAKgAyADgAQgASFgoDZ2V0CgRsaXN0EgAaB3NlY3JldHMaACIA
      - post: /apis/rbac.authorization.k8s.io/v1/namespaces/base2/rolebindings
        type: protobuf
        base64: azhzAAorChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgtSb2xlQmluZGluZxJrChcKAnJiEgAaBWJhc2UyIgAqADIAOABCABIqCgRVc2VyEhlyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvGgVhbGljZSIAGiQKGXJiYWMuYXV0aG9yaXphdGlvbi5rOHMuaW8SBFJvbGUaAXIaACIA
      - post: /apis/rbac.authorization.k8s.io/v1/clusterroles
        type: protobuf
        base64: azhzAAorChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgtDbHVzdGVyUm9sZRIxChUKBWJhc2UyEgAaACIAKgAyADgAQgASGAoDZ2V0EgRhcHBzGgtkZXBsb3ltZW50cxoAIgA=
      - post: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
        type: protobuf
        base64: azhzAAoyChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEhJDbHVzdGVyUm9sZUJpbmRpbmcSegoVCgViYXNlMhIAGgAiACoAMgA4AEIAEjAKBUdyb3VwEhlyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvGgpkZXZlbG9wZXJzIgAaLwoZcmJhYy5hdXRob3JpemF0aW9uLms4cy5pbxILQ2x1c3RlclJvbGUaBWJhc2UyGgAiAA==
      - post: /api/v1/namespaces/base2/serviceaccounts
        type: protobuf
        base64: azhzAAoUCgJ2MRIOU2VydmljZUFjY291bnQSGQoXCgJzYRIAGgViYXNlMiIAKgAyADgAQgAaACIA
      - post: /api/v1/namespaces/base2/secrets
        type: protobuf
        base64: azhzAAoMCgJ2MRIGU2VjcmV0EiIKFgoBcxIAGgViYXNlMiIAKgAyADgAQgASBgoBYRIBYhoAGgAiAA==
      - post: /api/v1/namespaces/base2/configmaps
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEiAKFgoBcxIAGgViYXNlMiIAKgAyADgAQgASBgoBYRIBYhoAIgA=
      - post: /api/v1/namespaces/base2/serviceaccounts/sa/token
        type: protobuf
        base64: azhzAAooChhhdXRoZW50aWNhdGlvbi5rOHMuaW8vdjESDFRva2VuUmVxdWVzdBIdChAKABIAGgAiACoAMgA4AEIAEgMg2AQaBAoAEgAaACIA
        mask: body.status.token
  - name: what kubectl auth sends
    steps:
      - post: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
        type: protobuf
        base64: azhzAAoyChdhdXRob3JpemF0aW9uLms4cy5pby92MRIXU2VsZlN1YmplY3RBY2Nlc3NSZXZpZXcSPQoQCgASABoAIgAqADIAOABCABIfCh0KBWJhc2UyEgNnZXQaACIAKgdzZWNyZXRzMgA6ABoICAASABoAIAAaACIA
        as: user
      - post: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
        type: protobuf
        base64: azhzAAoxChdhdXRob3JpemF0aW9uLms4cy5pby92MRIWU2VsZlN1YmplY3RSdWxlc1JldmlldxIhChAKABIAGgAiACoAMgA4AEIAEgcKBWJhc2UyGgQYACIAGgAiAA==
        as: user
        mask: [body.status.resourceRules, body.status.nonResourceRules]
      - post: /apis/authentication.k8s.io/v1/selfsubjectreviews
        type: protobuf
        base64: azhzAAotChhhdXRoZW50aWNhdGlvbi5rOHMuaW8vdjESEVNlbGZTdWJqZWN0UmV2aWV3EhoKEAoAEgAaACIAKgAyADgAQgASBgoECgASABoAIgA=
        as: user
  - name: every part of the metadata
    steps:
      # generateName, labels, annotations, an owner with controller false, and a finalizer
      - post: $core/configmaps
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEj4KPAoBYRICZy1aBgoBbBIBdloFCgFlEgBiBwoBbhICw6lqFgoGU2VjcmV0GgFzIgF1KgJ2MTAAOAFyA3QvYQ==
  - name: managed fields
    steps:
      # an entry in which "other" has applied data.k
      - post: $core/configmaps
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEkkKRwoBYYoBQQoFb3RoZXISBUFwcGx5GgJ2MSIICIDiz6oGEAAyCEZpZWxkc1YxOhcKFXsiZjpkYXRhIjp7ImY6ayI6e319fUIA
  - name: a config map
    steps:
      # data with a NUL, binaryData, and immutable false
      - post: $core/configmaps
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEiIKAwoBYRIICgFrEgNhAGIaBwoBYhIC/wAaBgoEbm9uZSAA
  - name: a secret, and its update
    steps:
      # data, stringData and a type
      - post: $core/secrets
        type: protobuf
        base64: azhzAAoMCgJ2MRIGU2VjcmV0EiwKAwoBYRIGCgFrEgH+GhJoZWxtLnNoL3JlbGVhc2UudjEiCQoBcxIEdGV4dA==
      # other data, and immutable true
      - put: $core/secrets/a
        type: protobuf
        base64: azhzAAoMCgJ2MRIGU2VjcmV0EiUKAwoBYRIICgFrEgNuZXcaEmhlbG0uc2gvcmVsZWFzZS52MSgB
  - name: a service account
    steps:
      # secrets, imagePullSecrets and automountServiceAccountToken false
      - post: $core/serviceaccounts
        type: protobuf
        base64: azhzAAoUCgJ2MRIOU2VydmljZUFjY291bnQSEwoDCgFhEgUKABoBcxoDCgFwIAA=
  - name: a lease
    steps:
      # every field of the spec but the two behind a feature gate
      - post: /apis/coordination.k8s.io/v1/namespaces/$ns/leases
        type: protobuf
        base64: azhzAAofChZjb29yZGluYXRpb24uazhzLmlvL3YxEgVMZWFzZRIpCgMKAWESIgoCbWUQDxoLCIDiz6oGEICU7zoiCwiA4s+qBhCAlO86KAA=
  - name: an event
    steps:
      # every field, about a Node
      - post: /api/v1/namespaces/default/events?dryRun=All
        type: protobuf
        base64: azhzAAoLCgJ2MRIFRXZlbnQSfQoDCgFhEhMKBE5vZGUaAW4iAXUqAnYxOgFmGgNXaHkiBFRleHQqBgoBYxIBaDIGCIDiz6oGOgBAAkoGTm9ybWFsUgsIgOLPqgYQgJTvOloPCAISCwiA4s+qBhCAlO86YgNBY3RqBQoDUG9kcg1leGFtcGxlLmNvbS9jegFp
  - name: a cluster role
    steps:
      # every field of a rule, and an aggregation rule
      - post: /apis/rbac.authorization.k8s.io/v1/clusterroles?dryRun=All
        type: protobuf
        base64: azhzAAorChxyYmFjLmF1dGhvcml6YXRpb24uazhzLmlvL3YxEgtDbHVzdGVyUm9sZRJGCg8KDWZyb20tcHJvdG9idWYSEAoDZ2V0EgAaBHBvZHMiAXASCQoDZ2V0KgIveBoWChQKBgoBYRIBYhIKCgFrEgJJbhoBdg==
  - name: a subject access review
    steps:
      # every attribute, with both selectors, groups, extra and a uid
      - post: /apis/authorization.k8s.io/v1/subjectaccessreviews
        type: protobuf
        base64: azhzAAouChdhdXRob3JpemF0aW9uLms4cy5pby92MRITU3ViamVjdEFjY2Vzc1JldmlldxJlEmMKQAoBbhIEbGlzdBoEYXBwcyICdjEqC2RlcGxveW1lbnRzMgVzY2FsZToBZEIFCgNhPWJKDRILCgFrEgZFeGlzdHMaBm5vYm9keSIBZyoQCgZzY29wZXMSBgoBYQoBYjICaWQ=
      # a path
      - post: /apis/authorization.k8s.io/v1/subjectaccessreviews
        type: protobuf
        base64: azhzAAouChdhdXRob3JpemF0aW9uLms4cy5pby92MRITU3ViamVjdEFjY2Vzc1JldmlldxIVEhMSCQoCL3gSA2dldBoGbm9ib2R5
  - name: a token review
    steps:
      # a token that nobody has
      - post: /apis/authentication.k8s.io/v1/tokenreviews
        type: protobuf
        base64: azhzAAonChhhdXRoZW50aWNhdGlvbi5rOHMuaW8vdjESC1Rva2VuUmV2aWV3Eg4SDAoFd3JvbmcSA2F1ZA==
  - name: delete options
    steps:
      - {post: $core/configmaps, body: {metadata: {name: a}}}
      # a precondition on the uid
      - delete: $core/configmaps/a
        type: protobuf
        base64: azhzAAoTCgJ2MRINRGVsZXRlT3B0aW9ucxIJEgcKBW90aGVy
        status: 409
      # dryRun All
      - delete: $core/configmaps/a
        type: protobuf
        base64: azhzAAoTCgJ2MRINRGVsZXRlT3B0aW9ucxIFKgNBbGw=
      # a grace period of 0 and propagationPolicy Background
      - delete: $core/configmaps/a
        type: protobuf
        base64: azhzAAoTCgJ2MRINRGVsZXRlT3B0aW9ucxIOCAAiCkJhY2tncm91bmQ=
  - name: unknown fields are passed over
    steps:
      # a field numbered 99
      - post: $core/configmaps?fieldValidation=Strict
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEgkKAwoBYZoGAXg=
  - name: broken bodies
    steps:
      # no prefix
      - post: $core/configmaps
        type: protobuf
        base64: YWJj
        status: 400
      # only the prefix
      - post: $core/configmaps
        type: protobuf
        base64: azhzAA==
        status: 400
      # a cut envelope
      - post: $core/configmaps
        type: protobuf
        base64: azhzAApV
        status: 400
      # a cut object
      - post: $core/configmaps
        type: protobuf
        base64: azhzAAoPCgJ2MRIJQ29uZmlnTWFwEgIKVQ==
        status: 400
      # a Secret
      - post: $core/configmaps
        type: protobuf
        base64: azhzAAoMCgJ2MRIGU2VjcmV0EgUKAwoBYQ==
        status: 400
  - name: another kind
    steps:
      # a headless Service
      - post: $core/services?dryRun=All
        type: protobuf
        base64: azhzAAoNCgJ2MRIHU2VydmljZRINCgMKAWESBhoETm9uZQ==
