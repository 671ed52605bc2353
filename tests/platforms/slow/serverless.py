"""A proxy for a Spark Connect server that refuses what Databricks serverless does, and notes each refusal."""

import contextlib
import re
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf import message_factory, text_format
from pyspark.sql.connect.proto import base_pb2

_SERVICE = base_pb2.DESCRIPTOR.services_by_name["SparkConnectService"]
# As they appear in a request's text form. The client itself has no RDDs, sparkContext, broadcasts or accumulators.
_FORBIDDEN = re.compile(
    r"^\s*(set|unset|persist|unpersist|checkpoint_command|cache_table|uncache_table|clear_cache|refresh_table"
    r"|refresh_by_path) \{|^\s*is_global: true|^\s*query: \"\s*(cache|uncache|clear|refresh|set|reset)\b",
    re.MULTILINE | re.IGNORECASE,
)
_UNLIMITED = [("grpc.max_receive_message_length", -1), ("grpc.max_metadata_size", 1 << 24)]


class Proxy(grpc.GenericRpcHandler):
    def __init__(self, channel):
        self.refused, self.calls, self._channel = [], 0, channel

    def service(self, handler_call_details):
        path = handler_call_details.method
        kind = message_factory.GetMessageClass(_SERVICE.methods_by_name[path.rpartition("/")[2]].input_type)

        def forward(requests, context):
            requests = list(requests)
            self.calls += 1
            for request in requests:
                if found := _FORBIDDEN.search(text_format.MessageToString(kind.FromString(request))):
                    self.refused.append(found[0].strip())
                    context.abort(grpc.StatusCode.UNIMPLEMENTED, f"not on serverless: {found[0].strip()}")
            try:
                yield from self._channel.stream_stream(path)(iter(requests))
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return grpc.stream_stream_rpc_method_handler(forward)  # On the wire, any call is a stream each way.


@contextlib.contextmanager
def proxy_for(port):
    """The proxy and its port."""
    options = [*_UNLIMITED, ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel, ThreadPoolExecutor(16) as pool:
        proxy = Proxy(channel)
        server = grpc.server(pool, [proxy], options=_UNLIMITED)
        own = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield proxy, own
        finally:
            server.stop(None).wait()
