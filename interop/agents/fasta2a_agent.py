"""A FastA2A agent with a plain function for a model. It follows the script in script.mjs."""

import os
import re
import sys
import uuid
from contextlib import asynccontextmanager

import uvicorn
from fasta2a import FastA2A, Worker
from fasta2a.broker import InMemoryBroker
from fasta2a.storage import InMemoryStorage

BOOKING = "Book a table."
QUESTION = "For how many?"


def stay_offline(event, args):
    if event in ("socket.connect", "socket.sendto"):
        print("The agent tried to connect to", args[1], file=sys.stderr, flush=True)
        os._exit(1)


def reply_to(said):
    if said[-1] == "Fail.":
        raise RuntimeError("The model is down.")
    if said[-2:-1] == [BOOKING]:
        return f"Booked a table for {said[-1]}."
    names = [match[1] for text in said if (match := re.fullmatch(r"I am (.+)\.", text))]
    if said[-1] != "Who am I?":
        return f"Good to meet you, {names[-1]}."
    return f"You are {names[-1]}." if names else "You have not told me."


class Host(Worker):
    async def run_task(self, params):
        await self.storage.update_task(params["id"], state="working")
        said = await self.storage.load_context(params["context_id"]) or []
        said += self.build_message_history([params["message"]])
        await self.storage.update_context(params["context_id"], said)
        if said[-1] == BOOKING:
            parts = [{"kind": "text", "text": QUESTION}]
            asked = {"kind": "message", "role": "agent", "message_id": str(uuid.uuid4()), "parts": parts}
            await self.storage.update_task(params["id"], state="input-required", new_messages=[asked])
            return
        artifacts = self.build_artifacts(reply_to(said))
        await self.storage.update_task(params["id"], state="completed", new_artifacts=artifacts)

    async def cancel_task(self, params):
        await self.storage.update_task(params["id"], state="canceled")

    def build_message_history(self, history):
        return [message["parts"][0]["text"] for message in history]

    def build_artifacts(self, result):
        return [{"artifact_id": str(uuid.uuid4()), "parts": [{"kind": "text", "text": result}]}]


storage, broker = InMemoryStorage(), InMemoryBroker()


@asynccontextmanager
async def lifespan(app):
    async with app.task_manager, Host(storage=storage, broker=broker).run():
        yield


sys.addaudithook(stay_offline)
port = int(os.environ["PORT"])
app = FastA2A(storage=storage, broker=broker, lifespan=lifespan, url=f"http://127.0.0.1:{port}")
uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")
