"""How a conversion grows with the number of layers, and with weights past 2 GB."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import CAFFE_PARSER, compare, model_files

from caffe_parser.wire import header

WIDTH = 11_200  # six square matrices of this size make 3 GB


def _write(folder: Path, width: int, layers: list[tuple[str, str, list[tuple[int, ...]]]]) -> list[str | Path]:
    """A chain of (type, parameters, blob shapes), and the command that converts it."""
    from caffe_parser._generated.caffe_weights_pb2 import Blob

    folder.mkdir()
    net, weights = model_files(folder)
    text = [f'input: "b0" input_dim: [1, {width}, 1, 1]']
    with weights.open("wb") as file:
        for index, (kind, parameters, shapes) in enumerate(layers):
            text.append(
                f'layer {{ name: "l{index}" type: "{kind}" bottom: "b{index}" top: "b{index + 1}" {parameters} }}'
            )
            name = header(1, len(f"l{index}")) + f"l{index}".encode()
            # One positive number throughout a blob, and another in each layer, so that none are merged.
            number = (0x3F000000 + index).to_bytes(4, "little")
            rows = [(number * shape[0], shape[1] if shape[1:] else 1) for shape in shapes]
            heads = [
                Blob(shape=Blob.Shape(dim=shape)).SerializeToString() + header(5, len(row) * count)
                for shape, (row, count) in zip(shapes, rows, strict=True)
            ]
            sizes = [len(head) + len(row) * count for head, (row, count) in zip(heads, rows, strict=True)]
            file.write(header(100, len(name) + sum(len(header(7, size)) + size for size in sizes)) + name)
            for size, head, (row, count) in zip(sizes, heads, rows, strict=True):
                file.write(header(7, size) + head)
                file.writelines([row] * count)
    net.write_text("\n".join(text))
    return [*CAFFE_PARSER, "convert", net, weights, "-o", folder.parent / "out.onnx"]


def run(work: Path) -> None:
    block = [
        ("Convolution", "convolution_param { num_output: 8 kernel_size: 1 }", [(8, 8, 1, 1), (8,)]),
        ("BatchNorm", "", [(8,), (8,), (1,)]),
        ("Scale", "scale_param { bias_term: true }", [(8,), (8,)]),
        ("ReLU", "", []),
    ]
    wide = [
        ("InnerProduct", f"inner_product_param {{ num_output: {WIDTH} }}", [(WIDTH, WIDTH), (WIDTH,)]),
        ("Scale", "", [(WIDTH,)]),
    ]
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        folder = Path(scratch)
        output = folder / "out.onnx"
        commands = {str(count): _write(folder / str(count), 8, block * (count // 4)) for count in (4, 1000, 10_000)}
        start, few, many = (cost.seconds for cost in compare(commands, output).values())
        print(
            f"10,000 layers: {many:.2f} s, {many / few:.1f} x the time of 1,000 "
            f"({(many - start) / (few - start):.1f} x without start-up)"
        )
        commands = {
            "ours": _write(folder / "wide", WIDTH, wide * 6),
            "cp": ["cp", "--reflink=never", model_files(folder / "wide")[1], output],
            "imports": [sys.executable, "-c", "import numpy, onnx"],
        }
        ours, copy, imports = compare(commands, output, turns=3).values()
        print(
            f"{ours.written / 1e9:.1f} GB, folded, as external data: {ours.seconds:.2f} s, "
            f"{ours.seconds / (copy.seconds + imports.seconds):.2f} x floor, {ours.megabytes:.0f} MB"
        )
