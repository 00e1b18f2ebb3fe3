from desirelines.cli import main

main()
