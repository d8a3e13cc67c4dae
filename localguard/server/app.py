"""Puts the daemon's Flask application together."""

from collections.abc import Callable

from flask import Flask
from flask.json.provider import DefaultJSONProvider

from localguard import __version__
from localguard.core.limits import REQUEST_BYTES
from localguard.pipeline import Pipeline
from localguard.rules.saved import SavedRules
from localguard.server.desktop import desktop_routes
from localguard.server.guards import install_guards
from localguard.server.judging import judging_routes
from localguard.server.page import page_routes
from localguard.server.pairing import pairing_routes
from localguard.server.replies import answer_errors_in_json
from localguard.server.revision import revision_routes
from localguard.server.rules import rule_routes
from localguard.server.settings import settings_routes
from localguard.server.status import status_routes
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens


class _InOrder(DefaultJSONProvider):
    sort_keys = False


def create_app(pipeline: Pipeline, store: Store, port: int, show_page: Callable[[], object]) -> Flask:
    """`show_page` brings the full status page before the viewer, and must not block."""
    app = Flask(__name__)
    app.json = _InOrder(app)
    app.config["MAX_CONTENT_LENGTH"] = REQUEST_BYTES
    store.note_judge(f"{__version__} {pipeline.models.fingerprint()}")
    tokens = Tokens(store)
    install_guards(app, tokens, port)
    answer_errors_in_json(app)
    saved_rules = SavedRules(
        store,
        lambda rule: app.logger.warning("Rule %s takes too long on some lines, and skips them.", rule.id),
    )
    app.register_blueprint(judging_routes(pipeline, store, saved_rules))
    app.register_blueprint(revision_routes(store))
    app.register_blueprint(status_routes(pipeline.models, store))
    app.register_blueprint(settings_routes(store))
    app.register_blueprint(rule_routes(store, saved_rules))
    app.register_blueprint(pairing_routes(tokens, show_page))
    app.register_blueprint(page_routes(tokens, port))
    app.register_blueprint(desktop_routes(port))
    return app
