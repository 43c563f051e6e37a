from tests.service.servers import Server, posix_only, seen_by_atc

TOKEN = "correct-horse-battery-staple-0123456789"


@posix_only
def test_a_matrix_of_chips_is_compiled_and_the_token_is_written_nowhere(zoo, tmp_path, monkeypatch):
    monkeypatch.delenv("CAFFE_PARSER_TOKEN", raising=False)
    token = zoo.write("token.txt", TOKEN)
    with Server(tmp_path, "atc", token_file=token) as server:
        text = f"""
            defaults: {{server: '{server.address}', token_file: token.txt, verify: true}}
            jobs:
              - net: a.prototxt
                weights: a.caffemodel
                output: out/{{soc_version}}.om
                matrix: {{soc_version: [Ascend310P3, Ascend910B1]}}
        """
        zoo.write("jobs.yaml", text)
        done = zoo.command("jobs.yaml", "--report=report.json", "--workers=1")
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("not verified") == 2
    for chip in ("Ascend310P3", "Ascend910B1"):
        assert chip in str(seen_by_atc((zoo.folder / f"out/{chip}.om").read_bytes()))
    for name in ("report.json", ".jobs.yaml.state"):
        assert TOKEN not in (zoo.folder / name).read_text()
    zoo.write("token.txt", "another")
    assert zoo.run() == ["skipped", "skipped"]
