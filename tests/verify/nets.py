"""Small nets with seeded weights, and ways to damage what is made from them."""

import numpy as np
import onnx

import caffe_parser
from caffe_parser.verify import verify_model
from tests.caffemodel import caffemodel


def layer(name, kind, bottoms, param="", tops=None):
    blobs = [f'bottom: "{blob}"' for blob in bottoms.split()] + [f'top: "{blob}"' for blob in (tops or name).split()]
    return f'layer {{ name: "{name}" type: "{kind}" {" ".join(blobs)} {param} }}\n'


def data(*shape, name="data"):
    return layer(name, "Input", "", f"input_param {{ shape {{ {' '.join(f'dim: {size}' for size in shape)} }} }}")


def conv(name, bottom, channels):
    return layer(name, "Convolution", bottom, f"convolution_param {{ num_output: {channels} kernel_size: 3 pad: 1 }}")


def seeded(**shapes):
    rng = np.random.default_rng(0)
    return {
        name: [rng.uniform(-0.3, 0.3, shape).astype(np.float32) for shape in blobs] for name, blobs in shapes.items()
    }


class Net:
    def __init__(self, text, weights=None):
        self.text, self.weights = text, weights or {}

    def edited(self, old, new):
        assert old in self.text
        return Net(self.text.replace(old, new, 1), self.weights)

    def reweighted(self, name, index, change):
        blobs = list(self.weights[name])
        blobs[index] = change(blobs[index]).astype(np.float32)
        return Net(self.text, self.weights | {name: blobs})

    def write(self, folder, stem="net"):
        net, weights = folder / f"{stem}.prototxt", folder / f"{stem}.caffemodel"
        net.write_text(self.text, encoding="utf-8")
        weights.write_bytes(caffemodel(self.weights))
        return net, weights

    def load(self, folder, **options):
        return caffe_parser.load(*self.write(folder), **options)

    def convert(self, folder, **options):
        caffe_parser.convert(*self.write(folder, "source"), folder / "net.onnx", **options)
        return folder / "net.onnx"

    def verify(self, model, **arguments):
        return verify_model(self.load(model.parent), model, **arguments)


def edit(path, change):
    model = onnx.load(path)
    change(model)
    onnx.save(model, path)
    return path


def rename(model, names):
    for node in model.graph.node:
        for side in (node.input, node.output):
            side[:] = [names.get(name, name) for name in side]
    for named in (*model.graph.input, *model.graph.output, *model.graph.initializer):
        named.name = names.get(named.name, named.name)


def as_foreign(path, names=None):
    """As another converter might have made it: with these names or, by default, none for the inner values."""

    def change(model):
        model.producer_name = "another"
        made = {name for node in model.graph.node for name in node.output}
        inner = made - {output.name for output in model.graph.output}
        rename(model, {name: f"t{index}" for index, name in enumerate(sorted(inner))} if names is None else names)

    return edit(path, change)


def blamed(report):
    assert report.verdict == "failed"
    return report.diagnostics()[0].place.layer


CLASSIFIER = Net(
    data(2, 3, 8, 8)
    + conv("conv1", "data", 4)
    + layer("scale1", "Scale", "conv1", tops="conv1")
    + layer("relu1", "ReLU", "conv1", tops="conv1")
    + conv("conv2", "conv1", 4)
    + layer("sum", "Eltwise", "conv1 conv2")
    + layer("pool", "Pooling", "sum", "pooling_param { pool: AVE global_pooling: true }")
    + layer("fc", "InnerProduct", "pool", "inner_product_param { num_output: 5 }")
    + layer("prob", "Softmax", "fc", "softmax_param { axis: 1 }"),
    seeded(conv1=[(4, 3, 3, 3), 4], scale1=[4], conv2=[(4, 4, 3, 3), 4], fc=[(5, 4), 5]),
)


def detector(threshold):
    heads = "".join(
        conv(name, "backbone", channels)
        + layer(f"{name}_last", "Permute", name, "permute_param { order: 0 order: 2 order: 3 order: 1 }")
        + layer(f"{name}_flat", "Flatten", f"{name}_last")
        for name, channels in (("loc", 4), ("conf", 3))
    )
    param = (
        f"num_classes: 3 code_type: CENTER_SIZE confidence_threshold: {threshold} nms_param {{ nms_threshold: 0.4 }}"
    )
    return Net(
        data(1, 3, 12, 12)
        + conv("backbone", "data", 4)
        + heads
        + layer("scores", "Sigmoid", "conf_flat")
        + layer("priors", "PriorBox", "backbone data", "prior_box_param { min_size: 3 }")
        + layer("found", "DetectionOutput", "loc_flat scores priors", f"detection_output_param {{ {param} }}"),
        seeded(backbone=[(4, 3, 3, 3), 4], loc=[(4, 4, 3, 3), 4], conf=[(3, 4, 3, 3), 3]),
    )
