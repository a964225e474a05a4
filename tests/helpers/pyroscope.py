"""usage: pyroscope.py [CERTIFICATE KEY]. A stand-in for Pyroscope's /ingest, on loopback.

It writes its port to ./port. The lines of ./answers are the statuses to give next; after those it
checks each body with pprof, and adds a line of JSON to ./accepted.
"""
import http.server
import json
import pathlib
import re
import ssl
import subprocess
import sys
import tempfile
import urllib.parse

answers = pathlib.Path("answers")
pprof = subprocess.check_output(["go", "tool", "-n", "pprof"], text=True).strip()


class Ingest(http.server.BaseHTTPRequestHandler):
    def answer(self, status):
        self.send_response(status)
        page = b"" if status == 200 else b"a proxy's long page\n" * 10000
        self.send_header("Content-Length", str(len(page)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(page)

    def do_POST(self):
        url = urllib.parse.urlparse(self.path)
        query = dict(urllib.parse.parse_qsl(url.query))
        body = self.rfile.read(int(self.headers["Content-Length"]))
        planned = answers.read_text().split() if answers.exists() else []
        if planned:
            answers.write_text(" ".join(planned[1:]))
            return self.answer(int(planned[0]))
        with tempfile.NamedTemporaryFile() as file:
            file.write(body)
            file.flush()
            read = subprocess.run([pprof, "-raw", file.name], capture_output=True, text=True)
        if url.path != "/ingest" or query.get("format") != "pprof" or read.returncode:
            return self.answer(400)
        samples = sum(map(int, re.findall(r"^ +(\d+) +\d+: ", read.stdout, re.M)))
        labels = sorted(set(re.findall(r"\w+:\[[^\]]*\]", read.stdout)))
        with open("accepted", "a") as log:
            print(json.dumps({**query, **self.headers, "samples": samples, "labels": labels}), file=log)
        self.answer(200)


server = http.server.HTTPServer(("127.0.0.1", int(pathlib.Path("port").read_text() or 0)), Ingest)
if len(sys.argv) > 1:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*sys.argv[1:])
    server.socket = context.wrap_socket(server.socket, server_side=True)
pathlib.Path("port").write_text(str(server.server_port))
server.serve_forever()
