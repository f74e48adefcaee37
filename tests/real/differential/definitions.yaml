# definitions.py puts each of these into a sound CRD, and asks both servers for their objections.

# The schema of a property.
refused properties:
  - {}
  - {type: thing}
  - {type: "null"}
  - {type: array}
  - {type: array, items: {}}
  - {type: array, items: [{type: string}]}
  - {type: array, items: {type: string}, uniqueItems: true}
  - {type: object, properties: {a: {}, b: {description: b}}}
  - {type: object, additionalProperties: {}}
  - {type: object, properties: {a: {type: string}}, additionalProperties: false}
  - {type: object, properties: {a: {type: string}}, additionalProperties: {type: string}}
  - {type: object, patternProperties: {a: {type: string}}}
  - {$ref: "#/definitions/a"}
  - {type: string, id: a}
  - {type: string, pattern: "^(?!a)"}
  - {type: string, pattern: "(a"}
  - {type: string, pattern: "[a"}
  - {type: string, pattern: '(a)\1'}
  - {type: string, pattern: "a{1,2000}"}
  - {type: string, pattern: "(?<=a)b"}
  - {type: string, anyOf: [{type: string, description: a, default: a, nullable: true}]}
  - {type: object, oneOf: [{properties: {a: {type: string}}}]}
  - {type: string, allOf: [{x-kubernetes-validations: [{rule: "true"}]}]}
  - {type: object, x-kubernetes-preserve-unknown-fields: false}
  - {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true}
  - {x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  - {type: object, x-kubernetes-embedded-resource: true}
  - {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: integer}}}
  - {type: string, x-kubernetes-map-type: atomic}
  - {type: object, x-kubernetes-map-type: other}
  - {type: object, x-kubernetes-list-type: set}
  - {type: array, items: {type: string}, x-kubernetes-list-type: other}
  - {type: array, items: {type: object}, x-kubernetes-list-type: set}
  - {type: array, items: {type: string, nullable: true}, x-kubernetes-list-type: set}
  - {type: array, items: {type: string}, x-kubernetes-list-map-keys: [a]}
  - {type: array, items: {type: string}, x-kubernetes-list-type: map}
  - &keyed {type: array, items: {type: object}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a]}
  - {<<: *keyed, items: {type: object, properties: {a: {type: string}}}}
  - {<<: *keyed, items: {type: object, required: [a], properties: {a: {type: object, nullable: true}}}}
  - {type: integer, default: a}
  - {type: string, default: c, enum: [a, b]}
  - {type: object, default: {a: 1}}
  - {type: object, default: {}, required: [a], properties: {a: {type: string}}}
  - {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}
  - {type: integer, x-kubernetes-validations: [{rule: " "}]}
  - {type: integer, x-kubernetes-validations: [{rule: "self >\n1"}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, message: "a\nb"}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, reason: Other}]}
  - {type: object, x-kubernetes-validations: [{rule: "true", fieldPath: .a}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: self}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: other}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: " "}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: "'a'.find('(')"}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, messageExpression: "'a' + string(self)"}]}
  - {type: integer, x-kubernetes-validations: [{rule: self > 1, optionalOldSelf: true}]}
  - {type: array, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
  - {type: array, items: {type: string, x-kubernetes-validations: [{rule: "self.contains('a')"}]}}
  - {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, a > 0 && a < 9)"}]}
  - {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: "true"}]}
accepted properties:
  - {type: integer, default: 1.0}
  - {type: string, format: other}
  - {type: integer, format: int32}
  - {type: object, properties: {a: {type: string}}, additionalProperties: true}
  - {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}, {maxLength: 3}]}
  - {type: object, oneOf: [{required: [a]}, {properties: {b: {minimum: 1}}}]}
  - {type: array, items: {type: object, x-kubernetes-map-type: atomic}, x-kubernetes-list-type: set}
  - {type: object, default: {}, properties: {a: {type: string, default: a}}}
  - {type: object, default: {a: 1}, x-kubernetes-preserve-unknown-fields: true}

# Members of the root's schema.
refused roots:
  - {type: string}
  - {nullable: true}
  - {additionalProperties: {type: string}}
  - {anyOf: [{properties: {a: {minimum: 1}}}]}
  - {properties: {kind: {type: integer}}}
  - {properties: {metadata: {type: object, description: a}}}
  - {properties: {metadata: {type: object, properties: {labels: {type: object}}}}}
  - {properties: {metadata: {type: object, properties: {name: {type: string, default: a}}}}}

# Members of a version.
refused versions:
  - {name: V1}
  - {schema: null}
  - {deprecationWarning: old}
  - {subresources: {scale: {specReplicasPath: spec.a}}}
  - {subresources: {scale: {specReplicasPath: .a, statusReplicasPath: .spec.a, labelSelectorPath: .a}}}
  - {additionalPrinterColumns: [{name: "", type: other, format: other, jsonPath: a}]}
  - {additionalPrinterColumns: [{name: a}]}
  - {selectableFields: [{jsonPath: .other}, {jsonPath: .spec}, {jsonPath: .spec}, {jsonPath: "['spec']"}]}

# Members of the spec.
refused specs:
  - {scope: Other}
  - {names: {plural: samples, kind: a b, shortNames: [A], categories: [a.b]}}
  - {names: {plural: samples, kind: Sample, listKind: Sample}}
  - {group: a.k8s.io}
  - {preserveUnknownFields: true}
  - {conversion: {strategy: Other}}
  - {conversion: {strategy: Webhook}}
  - {conversion: {strategy: None, webhook: {clientConfig: {url: "https://a"}, conversionReviewVersions: [v1]}}}
  - {conversion: {strategy: Webhook, webhook: {clientConfig: {}, conversionReviewVersions: [v2]}}}
  - {conversion: {strategy: Webhook, webhook: {clientConfig: {url: "http://a?b#c"}, conversionReviewVersions: [v1]}}}
  - {conversion: {strategy: Webhook, webhook: {clientConfig: {url: a}, conversionReviewVersions: [v1]}}}
  - {conversion: {strategy: Webhook, webhook: {clientConfig: {service: {path: ab, port: 0}}, conversionReviewVersions: [v1]}}}

# For each format, strings that have it and strings that do not.
formats:
  bsonobjectid: [[507f1f77bcf86cd799439011], [507f]]
  byte: [[aGk=, aGV5], ["", aGk, "a b="]]
  cidr: [[10.0.0.0/8, 010.0.0.0/8, "::1/128"], [10.0.0.0, 10.0.0.0/33, "::/129"]]
  creditcard: [[4111-1111-1111-1111], [4111-1111-1111-1112, "0000"]]
  date: [["2024-02-29", "0000-01-01"], ["2023-02-29", 2024-2-1, "2024-02-29T00:00:00Z", ""]]
  date-time:
    - ["2024-02-29T23:59:59Z", "2024-02-29t01:02:03.5+02:00"]
    - ["2024-02-29", "2024-02-29T24:00:00Z", "2024-02-29T01:02:03", "2024-02-29 01:02:03Z"]
  duration: [[1h30m, "0", 2 days, 3 Weeks, -1.5s, P1D], ["", "5", soon, 1 year]]
  email: [[a@example.com, a.b+c@localhost, "A B <a@b.c>"], [a, "a@", a b@c, a..b@c, "a@b, c@d"]]
  hexcolor: [["#fff", A0B1C2], ["#ffff", red]]
  hostname: [[a, a-b, example.com, a-1.b.io, bücher.de], ["", ab-c, a.b, -a.com, a_b.com, a.com., 1.2.3.4]]
  ipv4: [[1.2.3.4, 01.2.3.4, "::ffff:1.2.3.4"], [1.2.3, 1.2.3.256, "::1"]]
  ipv6: [["::1", "2001:DB8::", "::ffff:1.2.3.4"], [1.2.3.4, ":::", "fe80::1%eth0"]]
  isbn: [["0321751043", 978-0321751041, 080442957X], ["0321751044", "978"]]
  isbn10: [["0321751043"], [978-0321751041]]
  isbn13: [[978 0321751041], ["0321751043"]]
  k8s-short-name: [[a, Not checked before 1.35], []]
  mac: [["00:1a:2B:3c:4d:5e", 00-1a-2b-3c-4d-5e-6f-70, 001a.2b3c.4d5e], ["00:1a:2b:3c:4d", "00:1a-2b:3c:4d:5e"]]
  password: [[""], []]
  rgbcolor: [["rgb(0, 128,255)"], ["rgb(0,0,256)", "rgb(0,0)"]]
  ssn: [[111-22-3333], ["111223333", 111-22-333]]
  uri: [["https://example.com/a?b", /a, "urn:a"], ["", example.com, "https://a b"]]
  uuid: [[123E4567-e89b-12d3-a456-426614174000, 123e4567e89b12d3a456426614174000], [123e4567]]
  uuid3: [[123e4567-e89b-32d3-0456-426614174000], [123e4567-e89b-42d3-a456-426614174000]]
  uuid4: [[123e4567-e89b-42d3-a456-426614174000], [123e4567-e89b-42d3-c456-426614174000]]
  uuid5: [[123e4567-e89b-52d3-8456-426614174000], [123e4567-e89b-42d3-a456-426614174000]]
