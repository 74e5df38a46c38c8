from hive_tui.cli.main import main

main()
