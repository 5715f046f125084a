"""MinIO on loopback, and its buckets as Arrow's S3 client sees them."""

import os
import subprocess
import urllib.request
import uuid

from pyarrow import fs
from servers import free_port
from support import eventually

ACCESS_KEY = "example-user"
SECRET_KEY = "example-secret"
# No client in these tests may ask a cloud's metadata address.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


class MinioServer:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.endpoint = f"http://127.0.0.1:{self.port}"
        self.process = None
        self.env = {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def is_ready(self):
        try:
            with urllib.request.urlopen(f"{self.endpoint}/minio/health/cluster", timeout=5):
                return True
        except OSError:
            return False

    def start(self):
        """Does nothing if it is running."""
        if self.process and self.process.poll() is None:
            return
        env = {"MINIO_ROOT_USER": ACCESS_KEY, "MINIO_ROOT_PASSWORD": SECRET_KEY, "MINIO_UPDATE": "off"}
        env |= {"MINIO_BROWSER": "off", "HOME": str(self.folder), "PATH": os.environ["PATH"]}
        command = ["minio", "server", "--quiet", "--address", f"127.0.0.1:{self.port}", self.folder / "data"]
        with (self.folder / "minio.log").open("ab") as log:
            self.process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
        eventually(self.is_ready)

    def stop(self):
        self.process.kill()
        self.process.wait()


class Bucket:
    def __init__(self, server):
        self.server = server
        self.name = f"test-{uuid.uuid4().hex[:12]}"
        self.url = f"s3://{self.name}"
        self.files = fs.S3FileSystem(
            access_key=ACCESS_KEY,
            secret_key=SECRET_KEY,
            region="us-east-1",
            endpoint_override=server.endpoint,
            allow_bucket_creation=True,
            allow_delayed_open=True,  # one request for a small object
        )
        self.files.create_dir(self.name)

    def put(self, key, content):
        with self.files.open_output_stream(f"{self.name}/{key}", compression=None) as stream:
            stream.write(content.encode() if isinstance(content, str) else content)

    def get(self, key):
        with self.files.open_input_stream(f"{self.name}/{key}", compression=None) as stream:
            return stream.read()

    def delete(self, key):
        self.files.delete_file(f"{self.name}/{key}")

    def keys(self):
        found = self.files.get_file_info(fs.FileSelector(self.name, recursive=True))
        return sorted(each.path.removeprefix(f"{self.name}/") for each in found if each.is_file)
