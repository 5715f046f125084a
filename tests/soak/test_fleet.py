from fleet import check_two_hosts


def test_two_hosts_publish_through_many_kills(logsmelt, bucket):
    check_two_hosts(logsmelt, bucket, kills=150)
