"""The fork itself, and the layers that it took from others."""

from caffe_parser.frontend import Fork

fork = Fork(
    "synopsys",
    "Synopsys",
    "foss-for-synopsys-dwc-arc-processors/synopsys-caffe",
    "the Synopsys model zoo: DeepLab v3, MobileNets, ICNet",
    marks=("dis_mode", "gen_mode"),  # they steer the training of a GAN
    shares={
        **dict.fromkeys(("Accum", "ChannelNorm", "Correlation", "Correlation1D", "Downsample"), "flownet"),
        **dict.fromkeys(("FlowWarp", "Mean", "Resample"), "flownet"),
        "HardSwish": "inisis",
        "Mish": "darknet2caffe",
        "Reorg": "yolov2",
        "Reshape": "intel",
        "Upsample": "segnet",
    },
)
