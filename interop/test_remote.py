"""pyarrow's default Parquet file has no page index, so a far row has to be searched for over the network."""

import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS, SIZE = 120, 100_000


class SlowFile(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        content = self.server.content
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        self.server.starts.append(first)
        time.sleep(0.02)
        body = content[first : last + 1]
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {first}-{first + len(body) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowFile) as running:
        running.starts = []
        threading.Thread(target=running.serve_forever).start()
        yield running
        running.shutdown()


def parquet_bytes(column: pa.Array, **options) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table({"x": column}), sink, use_dictionary=False, data_page_size=SIZE // 2, **options)
    return sink.getvalue().to_pybytes()


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("decoys", [False, True])
def test_a_far_row_is_sought_from_several_places(stridescope, tmp_path, server, version, decoys):
    rng = np.random.default_rng(0)
    rows = [np.frombuffer(rng.bytes(4 * rng.integers(SIZE // 5, SIZE // 4)), np.int32).copy() for _ in range(ROWS)]
    options = {"compression": "none", "data_page_version": version}
    if decoys:
        # Values that look like a page's header.
        header = np.frombuffer(parquet_bytes(pa.array(rows[:1]), **options)[4:132], np.int32)
        for row in rows:
            row[5000:5032] = header
    server.content = parquet_bytes(pa.array(rows), **options)

    stridescope("extract", f"http://127.0.0.1:{server.server_port}/x", "--row=-2", "-o", tmp_path / "row.npy")
    assert np.array_equal(np.load(tmp_path / "row.npy"), rows[-2])
    pages = [start for start in server.starts if start < len(server.content) * 0.95]
    assert pages != sorted(pages)
