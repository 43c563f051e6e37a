"""Ops said again in NumPy's words, for both formats.

Unlike a composite, a form is not the op's kernel, so `verify` checks the one against the other. Every target takes the
forms of the detectors. Ascend's chips also take those in `chips.py`.
"""

from caffe_parser.targets.forms.rewriting import in_forms
