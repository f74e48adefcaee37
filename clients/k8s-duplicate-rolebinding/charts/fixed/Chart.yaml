apiVersion: v2
name: watcher
description: An operator that may read the Secrets of each namespace that it watches.
version: 0.1.0
