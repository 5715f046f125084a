"""`serve --syslog`."""

import os
import re
import resource
import signal
import socket
import struct
from contextlib import ExitStack
from pathlib import Path

import pytest
from receiver import HEADER, as_syslog, counted, receiving
from servers import free_port, get, is_listening, nginx_conf, serving
from support import BROWSER, eventually, line, lines, stored_numbers, write

RFC_5424 = '<190>1 2025-03-14T00:00:00Z web-2 nginx 7 - [origin x="a\\]"] \ufeff'


def dropped(reason):
    return f'syslog_dropped_total{{reason="{reason}"}}'


def test_nginx_needs_no_agent(logsmelt):
    port = free_port()
    with receiving(logsmelt, http=False, syslog=True) as server:
        target = f"syslog:server=127.0.0.1:{server.syslog_port}"
        http = f"server {{ listen 127.0.0.1:{port}; root missing; access_log {target}; error_log {target}; }}"
        write("nginx.conf", nginx_conf(http))
        with serving(["nginx", "-p", ".", "-c", "nginx.conf", "-e", "stderr"], lambda: is_listening(port)):
            for number in range(5):  # each gives an error message too
                get(port, f"/{number}", f"User-Agent: {BROWSER}")
            server.wait_until_kept(10)
        assert server.post(line()).status != 200
    names = {"sender": "127.0.0.1", "machine": socket.gethostname().lower()}
    for table in ("hits", "error_log"):
        rows = logsmelt.json("sql", f"SELECT path, sender, machine FROM {table} ORDER BY 1")
        assert rows == [{"path": f"/{number}"} | names for number in range(5)]


@pytest.mark.sanitizers
def test_framings_headers_and_other_programs(logsmelt):
    chatter = [b"<38>Mar 14 00:00:00 web-1 sshd[311]: Connection closed", b"<14>a script has started"]
    trace = (
        HEADER + "2025/03/14 00:00:01 [error] 7#7: *1 it failed\n" + line("/99").strip() + ", client: 1.1.1.1"
    )
    with receiving(logsmelt, syslog=True) as server:
        server.send_udp(chatter)
        server.wait_for('filtered_total{rule="other_output"}', 2)
        server.send_udp([*as_syslog(lines(0, 2)), b"", (RFC_5424 + line("/2")).encode(), trace.encode()])
        server.send_tcp(b"\r\n".join(as_syslog(lines(3, 6)) + chatter))
        server.send_tcp(counted(as_syslog(lines(6, 9), RFC_5424) + chatter), source="127.0.0.2")
        server.send_tcp(b"".join(message + b"\0" for message in as_syslog(lines(9, 11), "<14>")))
        server.send_tcp(lines(11, 13).encode())
        with server.connect() as slow:
            slow.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for byte in counted(as_syslog(lines(13, 15))) + as_syslog(line("/15"))[0] + b"\n":
                slow.send(bytes([byte]))
            server.wait_until_kept(17)
    assert stored_numbers() == list(range(16))
    assert re.search(r"filtered +6  other_output 6\nrejected +0\n", server.ledger)
    assert "dropped" not in server.ledger
    assert logsmelt.column("SELECT DISTINCT machine FROM hits WHERE sender = '127.0.0.2'") == ["web-2"]
    assert logsmelt.column("SELECT message FROM error_log")[0].startswith("it failed\n203.0.113.10")


def test_broken_frames_and_strangers_are_counted(logsmelt):
    config = write("site.toml", '[receive]\nmax_message = "1KB"')
    long = as_syslog(line("/99", agent="x" * 300_000))
    with receiving(logsmelt, "--config", config, "--syslog-allow", "127.0.0.1", syslog=True) as server:
        server.send_tcp(counted(long + as_syslog(line("/0"))))
        server.send_tcp(b"\n".join(long + as_syslog(line("/1"))))
        server.send_udp([long[0][:2000]])
        server.send_tcp(counted(as_syslog(lines(2, 4)))[:-5])
        with server.connect() as reset:
            reset.sendall(b"\n".join(as_syslog(line("/3") + line("/99"))))
            server.wait_until_kept(4)
            reset.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        server.send_udp(as_syslog(line("/99")), source="127.0.0.2")
        with server.connect(source="127.0.0.2") as stranger:
            assert stranger.recv(1) == b""
        for reason, count in (("too_long", 3), ("incomplete", 2), ("not_allowed", 2)):
            server.wait_for(dropped(reason), count)
    assert stored_numbers() == list(range(4))
    assert "dropped  7  incomplete 2, not_allowed 2, too_long 3\n" in server.ledger
    assert "not in --syslog-allow" in Path("serve.err").read_text()


def test_every_datagram_is_stored_or_counted(logsmelt):
    count, config = 1000, write("site.toml", '[receive]\nmax_message = "1KB"')
    with receiving(logsmelt, "--config", config, syslog=True) as server:
        server.process.send_signal(signal.SIGSTOP)
        os.waitpid(server.process.pid, os.WUNTRACED)
        server.send_udp(as_syslog(line()) + [HEADER.encode() + b"x" * 30_000] * (count - 1))
        server.process.send_signal(signal.SIGCONT)

        def total():
            metrics = server.metrics()
            return (
                metrics["syslog_messages_total"] + metrics[dropped("kernel")] + metrics[dropped("too_long")]
            )

        eventually(lambda: total() == count)
        assert server.metrics()[dropped("kernel")] > 0
    assert "kernel" in server.ledger


def test_a_full_spool_makes_tcp_wait_and_drops_datagrams(logsmelt):
    config = write("site.toml", '[receive]\nmax_backlog = "1KB"')
    chatter = HEADER.encode() + b"x" * 60_000
    stream = counted([chatter]) * 100
    with receiving(logsmelt, "--config", config, syslog=True, interval="1h", is_killed=True) as server:
        server.wait_for("receive_spool_bytes", 0)
        with server.connect() as connection:
            connection.settimeout(1)
            with pytest.raises(TimeoutError):  # noqa: PT012
                for _ in range(50):
                    connection.sendall(stream)

            def is_dropping():
                server.send_udp([chatter] * 2)
                return server.metrics()[dropped("spool_full")] > 0

            eventually(is_dropping)
            assert server.metrics()["syslog_connections"] == 1


def test_what_waits_for_a_full_spool_is_stored_at_the_end(logsmelt):
    config = write("site.toml", '[receive]\nmax_backlog = "1KB"')
    with receiving(logsmelt, "--config", config, syslog=True, interval="1h") as server:
        server.wait_for("receive_spool_bytes", 0)
        server.send_tcp(counted(as_syslog(lines(0, 20))))
        server.wait_for("syslog_messages_total", 20)
        server.send_tcp(counted(as_syslog(lines(20, 40))))
    assert stored_numbers() == list(range(40))


def test_several_addresses_and_more_senders_than_are_remembered(logsmelt):
    port, senders = free_port(), 2200
    with receiving(logsmelt, "--syslog", f"[::1]:{port}", syslog=True, interval="1h") as server:
        with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as udp:
            udp.sendto(as_syslog(line("/0"))[0], ("::1", port))
        for n in range(1, senders):
            server.send_tcp(as_syslog(line(f"/{n}"))[0], source=f"127.1.{n // 250}.{n % 250 + 1}")
    assert stored_numbers() == list(range(senders))
    assert logsmelt.column("SELECT count(DISTINCT sender) FROM hits") == [senders]
    assert logsmelt.column("SELECT sender FROM hits WHERE path = '/0'") == ["::1"]


def test_the_quietest_connection_makes_room_for_a_new_one(logsmelt):
    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    with receiving(logsmelt, syslog=True, preexec_fn=few_files) as server, ExitStack() as stack:
        idle = [stack.enter_context(server.connect()) for _ in range(64)]
        server.wait_for("syslog_connections", 64)
        server.send_tcp(counted(as_syslog(line("/0"))))
        assert idle[0].recv(1) == b""
        idle[1].sendall(counted(as_syslog(line("/1"))))
        server.wait_until_kept(2)


def test_a_port_that_is_taken(logsmelt):
    port = free_port()
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", port))
        error = logsmelt.run("serve", "--listen", "0", "--syslog", port, code=1).stderr
    assert f"cannot listen on UDP 127.0.0.1:{port}" in error
