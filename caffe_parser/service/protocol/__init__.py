"""What a client and a server must agree on, beyond the messages of proto/compile_service.proto."""

TOKEN_VARIABLE = "CAFFE_PARSER_TOKEN"
