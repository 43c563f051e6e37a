"""A Python layer as Caffe runs it. Nothing in it is written for the converter."""

import caffe
import numpy as np
import yaml


class DecodeBoxes(caffe.Layer):
    """From each box's centre and the logarithms of its sides to its corners, in pixels."""

    def setup(self, bottom, top):
        self.side = yaml.load(self.param_str)["side"]

    def reshape(self, bottom, top):
        top[0].reshape(bottom[0].num, 4)

    def forward(self, bottom, top):
        centres, halves = bottom[0].data[:, :2], np.exp(bottom[0].data[:, 2:]) / 2
        corners = np.hstack([centres - halves, centres + halves]) * self.side
        corners[corners < 0] = 0
        top[0].data[...] = np.minimum(corners, self.side - 1)
