"""OpenAI's and Anthropic's APIs on loopback, scripted, for the real SDKs to call."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS = 11, 7  # what every reply says that it cost


class Call:
    """A native tool call. `raw` replaces the arguments' JSON, where the API carries it as text."""

    def __init__(self, name, raw=None, **arguments):
        self.id, self.name, self.raw, self.arguments = f"call_{uuid.uuid4().hex}", name, raw, arguments


@dataclass
class Status:
    code: int
    message: str = "Not now."
    retry_after: str = "0"


@dataclass
class Refusal:
    text: str = "I will not do that."


@dataclass
class CutOff:
    text: str = "The answer is"


class Asked:
    """One request, in terms common to both APIs."""

    def __init__(self, api, body):
        self.api, self.body, self.model = api, body, body["model"]
        turns = [(message["role"], _text(message["content"])) for message in body["messages"]]
        self.system = body.get("system") or "".join(text for role, text in turns if role == "system")
        self.messages = [(role, text) for role, text in turns if role != "system"]
        self.last = self.messages[-1][1]
        self.tools = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
        held = body.get("response_format", {}).get("json_schema") or body.get("output_config", {}).get(
            "format"
        )
        self.schema = held["schema"] if held else None


class ModelMock:
    """`script` is a list of replies, or a function from Asked to a reply.

    A reply is text, a dict (sent as JSON text), a Call or a list of them, a Status, a Refusal or a CutOff.
    """

    def __init__(self, script):
        self.script = script if callable(script) else list(script)
        self.asked = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        self._server.handle_error = lambda *_: None  # Clients hang up when their time is out.
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": "made-up-key",
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "made-up-key",
        }
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, asked):
        self.asked.append(asked)
        if fault := _unanswered_call(asked.body["messages"]):
            return Status(400, fault)
        try:
            return self.script(asked) if callable(self.script) else self.script.pop(0)
        except Exception as error:
            return Status(400, f"The mock's script failed: {error!r}")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        api = "anthropic" if self.path.startswith("/v1/messages") else "openai"
        reply = self.server.mock.reply_to(Asked(api, body))
        if isinstance(reply, Status):
            self.send_response(reply.code)
            self.send_header("Retry-After", reply.retry_after)
            payload = {"type": "error", "error": {"type": "api_error", "message": reply.message}}
        else:
            self.send_response(200)
            payload = (_anthropic if api == "anthropic" else _openai)(body["model"], *_parts(reply))
        data = json.dumps(payload).encode()
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _text(content):
    if isinstance(content, list):
        return "\n".join(_text(block.get("text") or block.get("content")) for block in content)
    return content or ""


def _unanswered_call(messages):
    """Both real APIs refuse a history in which a tool call has no result."""
    blocks = [block for each in messages if isinstance(each["content"], list) for block in each["content"]]
    calls = {call["id"] for each in messages for call in each.get("tool_calls") or ()}
    calls |= {block["id"] for block in blocks if block["type"] == "tool_use"}
    results = {each.get("tool_call_id") for each in messages} | {block.get("tool_use_id") for block in blocks}
    return f"No result for {calls - results}" if calls - results else None


def _parts(reply):
    """A reply's text, its calls, and how it ends."""
    if isinstance(reply, Call | list):
        return "", reply if isinstance(reply, list) else [reply], Call
    if isinstance(reply, Refusal | CutOff):
        return reply.text, [], type(reply)
    return json.dumps(reply) if isinstance(reply, dict) else reply, [], None


def _openai(model, text, calls, ending):
    message = {
        "role": "assistant",
        "content": None,
        "refusal" if ending is Refusal else "content": text or None,
    }
    if calls:
        message["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.raw or json.dumps(call.arguments)},
            }
            for call in calls
        ]
    finish = {Call: "tool_calls", CutOff: "length"}.get(ending, "stop")
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


def _anthropic(model, text, calls, ending):
    content = [{"type": "text", "text": text}] if text else []
    content += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in calls
    ]
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content,
        "stop_reason": {Call: "tool_use", CutOff: "max_tokens", Refusal: "refusal"}.get(ending, "end_turn"),
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
