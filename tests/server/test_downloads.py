"""What the status page says about installers."""

from localguard.server import page

ENGLISH = {"Accept-Language": "en"}


def test_a_checkout_names_no_download(stranger):
    text = stranger.get("/", headers=ENGLISH).text
    assert "Leave Developer mode on" in text
    assert "releases" not in text
    assert "NVIDIA" not in text.partition("<header>")[2]


def test_an_installed_release_names_the_installer_for_its_card(stranger, monkeypatch):
    monkeypatch.setattr(page, "IS_BUNDLE", True)
    monkeypatch.setattr(page, "better_build", lambda: "cuda12")
    monkeypatch.setattr(page, "download_page", lambda: "https://example.invalid/releases/latest")
    text = stranger.get("/", headers=ENGLISH).text
    assert "“cuda12”" in text
    assert 'href="https://example.invalid/releases/latest"' in text
