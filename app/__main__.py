from stijl.cli import main

main()
