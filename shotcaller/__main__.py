from shotcaller.cli.main import main

main()
