"""Users' own layers: --plugin, --proto and --custom-op. Each holds for one conversion and no other."""
