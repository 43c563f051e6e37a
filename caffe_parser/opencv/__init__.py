"""OpenCV 4's `readNetFromCaffe`, on OpenCV 5's own engine. Names here are spelt as OpenCV spells them."""

from caffe_parser.extras import needing_extra

with needing_extra("opencv", "readNetFromCaffe"):
    from caffe_parser.opencv.net import Error, Layer, Net, readNetFromCaffe

__all__ = ["Error", "Layer", "Net", "readNetFromCaffe"]
