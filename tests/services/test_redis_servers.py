"""Logins, TLS, replicas and clusters, on real Redis."""

import pytest
from airline import AIRLINE, capture
from servers import free_port, make_certificate, redis_server
from support import eventually, write
from workers import follower

SECRET = "made-up-password"


@pytest.fixture
def refusal(logsmelt):
    """Gives the error for this URL, or nothing if keys could be written."""

    def refusal(url):
        scene = ("simulate", "app", "--from", "2025-03-14", "--days", "1", "--devices", "1", "-o", "app.log")
        done = logsmelt.run(*scene, "--redis", url, code=None)
        assert SECRET not in done.stderr
        assert done.returncode in (0, 1, 2)
        return done.stderr if done.returncode else ""

    return refusal


def test_each_way_to_write_a_login(logsmelt, refusal):
    with redis_server(password=SECRET) as redis:
        redis("ACL", "SETUSER", "app", "on", f">{SECRET}2", "~*", "+@all")
        redis("ACL", "SETUSER", "guest", "on", "nopass", "~*", "+@all")
        url = f"redis://{{}}127.0.0.1:{redis.port}".format
        for login in (f"{SECRET}@", f":{SECRET}@", f"app:{SECRET}2@", "guest@"):
            assert not refusal(url(login))
        assert "WRONGPASS" in refusal(url(f"{SECRET}3@"))
        assert "LOGSMELT_REDIS_PASSWORD" in refusal(url(""))
        logsmelt.env["LOGSMELT_REDIS_PASSWORD"] = f"{SECRET}2"
        assert not refusal(url("app@"))
        assert not refusal(url(f"{SECRET}@"))


def tls_options(port, certificate, key):
    return ("--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key)


@pytest.mark.sanitizers
def test_tls(logsmelt, refusal):
    port, (client, _) = free_port(), make_certificate("client")
    options = (*tls_options(port, *make_certificate("server", "DNS:localhost")), "--tls-ca-cert-file", client)
    by_name, by_address = (f"rediss://{SECRET}@{host}:{port}/1" for host in ("localhost", "127.0.0.1"))
    with redis_server(password=SECRET, options=options) as redis:
        assert "cannot reach" in refusal(f"{by_name}?ca_file=server.pem")
        assert not refusal(f"{by_name}?ca_file=server.pem&cert_file=client.pem&key_file=client.key")
        assert "db1:keys=1" in redis.text("INFO", "keyspace")

        redis("CONFIG", "SET", "tls-auth-clients", "no")
        assert not refusal(f"{by_name}?ca_file=server.pem")
        assert "not trusted: self-signed" in refusal(by_name)
        assert "not trusted: IP address mismatch" in refusal(f"{by_address}?ca_file=server.pem")
        assert not refusal(f"{by_address}?ca_file=server.pem&ssl_mode=verify-ca")
        assert "not trusted" in refusal(f"{by_address}?ca_file=client.pem&ssl_mode=verify-ca")
        assert not refusal(f"{by_address}?ssl_mode=required")
        logsmelt.env["SSL_CERT_FILE"] = "server.pem"
        assert not refusal(by_name)
        assert "cannot reach" in refusal(f"redis://127.0.0.1:{port}")


def test_a_follower_outlives_a_restart_and_names_a_replica(logsmelt):
    port, (certificate, key) = free_port(), make_certificate("server")
    options = (*tls_options(port, certificate, key), "--tls-auth-clients", "no")
    url = f"rediss://127.0.0.1:{port}?ca_file={certificate}"
    with follower(logsmelt, write("a.log", ""), *AIRLINE, "--no-detect", "--redis", url) as worker:

        def send_until(test):
            worker.wait_for(lambda: write("a.log", capture(), "ab") and test())

        with redis_server(options=options) as redis:
            send_until(lambda: redis("KEYS", "*"))
        send_until(lambda: worker.said("cannot reach rediss://"))
        with redis_server(options=(*options, "--replicaof", "127.0.0.1", free_port())) as redis:
            send_until(lambda: worker.said("READONLY: it is a replica"))
            redis("REPLICAOF", "NO", "ONE")
            send_until(lambda: redis("KEYS", "*"))
        worker.stop()


def test_a_cluster_is_named(refusal):
    first, second = (("--cluster-enabled", "yes", "--cluster-port", free_port()) for _ in range(2))
    with (
        redis_server(options=(*first, "--cluster-config-file", "first.conf")) as empty,
        redis_server(options=(*second, "--cluster-config-file", "second.conf")) as owner,
    ):
        owner("CLUSTER", "ADDSLOTSRANGE", 0, 16383)
        empty("CLUSTER", "MEET", "127.0.0.1", owner.port, second[-1])
        eventually(lambda: "cluster_state:ok" in empty.text("CLUSTER", "INFO"))
        assert "MOVED: it is a node of a Redis Cluster" in refusal(empty.url)
