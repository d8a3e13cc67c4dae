from localguard.core.resources import MODELS
from localguard.formats.records import cut
from localguard.pipeline import Pipeline
from localguard.server.app import create_app
from localguard.storage.store import Store
from tests.server.conftest import PORT
from tests.support.builders import record, segment


def test_the_route_gives_any_texts_opinions(client):
    text = "😀The room was very dirty"
    assert client.post("/v1/opinions", json={"text": text}).json == {
        "text": text,
        "opinions": [{"holder": None, "target": [1, 9], "expression": [14, 24], "polarity": "negative"}],
    }
    assert client.post("/v1/opinions", json={"text": 5}).status_code == 400


def test_a_segment_loses_the_sniping_at_a_stored_alias(client):
    sniping, praise = record("柚柚的演技太差了", id=1), record("柚柚的演技太好了", id=2)

    def filtered():
        data = segment(sniping, praise)
        return cut(data, client.post("/v1/segment", data=data).json["remove"])

    assert filtered() == segment(sniping, praise)
    client.post("/v1/names", json={"name": "柚子茶", "aliases": ["柚柚"]})
    # Loading the model must not use up a segment's time in this test.
    client.post("/v1/check", json={"items": [{"text": "柚柚的演技太差了"}, {"text": "柚柚的演技太好了"}]})
    assert filtered() == segment(praise)


def test_a_missing_model_is_named(tmp_path, home, tokens):
    (tmp_path / "spam").symlink_to(MODELS / "spam")
    app = create_app(Pipeline(tmp_path), Store(home), PORT, lambda: None)
    reply = app.test_client().post(
        f"http://127.0.0.1:{PORT}/v1/opinions",
        json={"text": "好看"},
        headers={"Authorization": f"Bearer {tokens.issue('client', 'test')}"},
    )
    assert (reply.status_code, reply.json["error"]) == (503, "model_unavailable")
