apiVersion: v2
name: shop
description: What charts commonly hold, with a CRD and hooks.
version: 0.1.0
