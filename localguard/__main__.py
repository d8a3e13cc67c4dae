from localguard.cli import main

main(prog_name="localguard")
