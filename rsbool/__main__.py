from rsbool.cli.main import main

main(prog_name="rsbool")
