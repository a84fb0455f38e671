from rakeless_cli.main import app

app(prog_name="rakeless")
