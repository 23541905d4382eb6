import gc
import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "opencompletion.settings")
pages = get_asgi_application()

# These import models, so they come after Django is set up.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path  # noqa: E402

from opencompletion.backpressure import at_the_readers_pace  # noqa: E402
from opencompletion.origins import SameOriginOnly  # noqa: E402
from opencompletion.proxy import BehindProxy  # noqa: E402
from opencompletion.site.following import with_fresh_settings  # noqa: E402
from rooms.consumers import RoomConsumer  # noqa: E402

sockets = URLRouter([path("ws/rooms/<uuid:room_id>/", RoomConsumer.as_asgi())])
application = ProtocolTypeRouter(
    {
        "http": BehindProxy(with_fresh_settings(at_the_readers_pace(pages))),
        "websocket": SameOriginOnly(AuthMiddlewareStack(sockets)),
    }
)
gc.freeze()  # Otherwise each full collection walks every module, and stalls the rooms.
