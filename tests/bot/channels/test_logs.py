from bot.channels import logs


def test_secret_that_holds_another_is_hidden_whole(monkeypatch):
    monkeypatch.setattr(logs, "_secrets", set())
    whole = "kunci-rahasia-kampus"
    for length in range(5, len(whole) + 1):
        logs.keep_secret(whole[:length])
    assert logs.redact(f"ditolak: {whole}.") == "ditolak: [secret]."
