kind: identity
