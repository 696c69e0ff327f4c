"""The serving process: the web application, health checks, background work and backups."""
