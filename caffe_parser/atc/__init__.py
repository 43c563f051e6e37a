"""`caffe-parser atc`: a command line of Huawei's atc for a Caffe model, served by a conversion and then atc itself."""
