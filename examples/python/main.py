"""Serves made-up customers under the A/B test and the shadow of examples/support-bot.

    DOCKET_URL=... DOCKET_KEY=... python3 main.py [--stop]
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from docket import Docket

PRODUCTION = {"model": "steady-1"}


def answer(request, config):
    """A real application calls its model here."""
    opening = "I have refunded it." if config["model"] == "keen-2" else "I will look into it."
    return f"{opening} You wrote: {request['message']}"


def serve(docket, candidates, account, request_id, request):
    variant = docket.expose("support-ab", account)
    reply = answer(request, variant["config"] if variant else PRODUCTION)
    docket.record_outcome("account", account, "resolved", "refunded" in reply)
    docket.record_outcome("account", account, "leak", request["address"] in reply)

    # A shadow compares its candidate with production, so an account in a treatment is left out.
    if not variant or variant["config"] == PRODUCTION:
        job = docket.fork("support-shadow", request_id, account, "support", request, {"output": reply})
        if job:
            candidates.submit(docket.run, job, answer)
    return reply


def main():
    docket = Docket(os.environ["DOCKET_URL"], os.environ["DOCKET_KEY"])
    docket.refresh()
    docket.start()

    with ThreadPoolExecutor(max_workers=4) as candidates:
        for number in range(200):
            request = {"message": f"Order {number} came broken.", "address": f"{number} Mill Lane"}
            print(serve(docket, candidates, f"python-{number}", f"request-{number}", request))

    if "--stop" in sys.argv:
        docket.flush()
        docket.stop("support-shadow", "side_effect", "Reported by the Python example.")
    return 0 if docket.flush() else "Docket could not be reached, so some events were not sent."


if __name__ == "__main__":
    sys.exit(main())
