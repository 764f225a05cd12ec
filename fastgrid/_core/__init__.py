"""The compiled core. Private: docs/architecture.md is the guide to it."""
