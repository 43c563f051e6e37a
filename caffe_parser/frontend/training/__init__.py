"""The net for inference that lies within a training net.

Every blob that is kept has the values that Caffe gives it. The one exception is `Roles.bypass_samplers`.
"""
