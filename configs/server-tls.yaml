# A server for other machines: caffe-parser serve --config configs/server-tls.yaml
# Paths are relative to this file. server.yaml has the other settings.

listen: 0.0.0.0:50051
compiler: atc

tls_cert: server.pem  # must hold the host name that clients use
tls_key: server.key

# Clients prove themselves with a token, a certificate, or both.
token_file: token.txt  # or leave this out, and set CAFFE_PARSER_TOKEN
# tls_client_ca: clients-ca.pem
