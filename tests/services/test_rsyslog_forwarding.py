"""Real rsyslog forwards a log file to `serve --syslog`."""

import pytest
from manual import example
from receiver import receiving
from servers import serving
from support import lines, stored_numbers, write

OCTET_COUNTED = 'protocol="tcp" TCP_Framing="octet-counted"'


@pytest.mark.parametrize(
    "how",
    [
        OCTET_COUNTED,
        OCTET_COUNTED + ' template="RSYSLOG_SyslogProtocol23Format"',
        'protocol="tcp"',
        'protocol="udp" template="RSYSLOG_ForwardFormat"',
    ],
)
def test_each_framing_and_header(logsmelt, how):
    folder, count = logsmelt.folder, 100
    write("access.log", lines(0, count))
    conf = example("docs/guides/many-servers.md", "module(load").text
    assert OCTET_COUNTED in conf
    conf = conf.replace(OCTET_COUNTED, how).replace("logs.example.com", "127.0.0.1")
    with receiving(logsmelt, http=False, syslog=True) as server:
        conf = conf.replace("5514", str(server.syslog_port)).replace("/var/log/nginx", str(folder))
        own = f'global(workDirectory="{folder}" net.enableDNS="off" localHostname="web-1")\n'
        write("rsyslog.conf", own + conf)
        with serving(["rsyslogd", "-n", "-f", folder / "rsyslog.conf", "-i", folder / "pid"], lambda: True):
            server.wait_until_kept(count)
    assert stored_numbers() == list(range(count))
    assert logsmelt.column("SELECT DISTINCT machine FROM hits") == ["web-1"]
    assert logsmelt.count("rejects") == 0
