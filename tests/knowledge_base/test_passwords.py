from concurrent.futures import ThreadPoolExecutor

from knowledge_base.accounts import passwords


def test_guesses_sent_together_all_count(database, monkeypatch):
    monkeypatch.setattr(passwords, "FOR_A_NAME_FROM_AN_ADDRESS", 2)
    with ThreadPoolExecutor(10) as pool:
        guesses = [pool.submit(passwords.log_in, database, "budi", "tebakan", address="a") for _ in range(10)]
    assert sum(isinstance(guess.exception(), passwords.Throttled) for guess in guesses) == 8
