"""config.toml and a project's .hive.toml. Each table is one `Section` in sections/."""
