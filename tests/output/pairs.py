"""The least model that has a side file: the main file holds some content and the side file's name, which repeats it."""

from caffe_parser.output import writing


def write_pair(path, content, fail=False):
    def write_main(file, names):
        file.write(f"{content} {names[0]}".encode())

    with writing(path) as output:
        output.side_files(["data"], write_main)[0].write(content.encode())
        write_main(output.file, ["data"])
        if fail:
            raise KeyboardInterrupt


def write_single(path, content):
    with writing(path) as output:
        output.file.write(content.encode())


def read_model(path):
    content, _, side = path.read_text().partition(" ")
    assert not side or path.with_name(side).read_text() == content
    return content


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def names(folder):
    return sorted(path.name for path in folder.iterdir())
