# caffe-parser serve --config configs/server.yaml
# Every setting is optional, and those shown are the defaults. Paths are relative to this file.

listen: 127.0.0.1:50051  # for any address beyond loopback, see server-tls.yaml
compiler: atc            # or onnxruntime, which builds .ort models on any machine

workers: 2               # jobs that compile at once
queue: 32                # further jobs that may upload or wait; the next is told that the server is busy
max_upload_mb: 4000      # for each job, so uploads take at most (workers + queue) times this on disk
stall_seconds: 30        # for each 64 KiB of an upload, and each message of a download
compile_seconds: 3600    # then the compiler's process group is killed
drain_seconds: 600       # how long SIGTERM waits for the jobs that were accepted

# atc: /usr/local/Ascend/ascend-toolkit/latest/bin/atc  # by default, the one on the PATH
# soc_versions: [Ascend310P3]      # by default, all that are installed; a single one need not be named by clients
# max_opset: 15                    # for an older CANN; by default 18 for atc, and 21 for onnxruntime
# work_dir: /var/lib/caffe-parser  # holds each job's folder; by default, the system's temporary folder
