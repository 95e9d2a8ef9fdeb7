"""A protocol-level stand-in for what cannot run here: OBS 31 on Windows, with GDI+ text.

It keeps one scene, stores settings unchecked as OBS does, and can misbehave on request.
"""

import json
from contextlib import asynccontextmanager
from uuid import uuid4

from websockets.asyncio.server import serve

from tests.integration.raw_obs import digest

PASSWORD = "stand-in-password"
KINDS = [
    "image_source",
    "color_source_v3",
    "text_gdiplus_v2",
    "text_gdiplus_v3",
    "text_ft2_source_v2",
]
TRANSFORM = {
    **dict.fromkeys(["positionX", "positionY", "rotation", "boundsWidth", "boundsHeight"], 0.0),
    **dict.fromkeys(["cropLeft", "cropRight", "cropTop", "cropBottom", "boundsAlignment"], 0),
    "scaleX": 1.0,
    "scaleY": 1.0,
    "sourceWidth": 300.0,
    "sourceHeight": 60.0,
    "alignment": 5,
    "boundsType": "OBS_BOUNDS_NONE",
    "cropToBounds": False,
}


class Declined(Exception):
    pass


class StandIn:
    def __init__(self):
        self.inputs, self.items, self.received, self.links = {}, [], [], []
        self.not_ready_for = 0
        """How many messages get NotReady."""
        self.silent_on = set()
        self.padding = ""

    @asynccontextmanager
    async def listening(self):
        async with serve(self.session, "127.0.0.1", 0) as server:
            self.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    async def session(self, link):
        self.links.append(link)
        challenge = {"salt": "salt", "challenge": "challenge"}
        await self.send(
            link,
            0,
            obsWebSocketVersion="5.6.2",
            obsStudioVersion="31.1.0",
            rpcVersion=1,
            authentication=challenge,
        )
        identify = json.loads(await link.recv())["d"]
        if identify.get("authentication") != digest(digest(PASSWORD + "salt") + "challenge"):
            return await link.close(4009)
        await self.send(link, 2, negotiatedRpcVersion=1)
        async for text in link:
            body = json.loads(text)["d"]
            requests = body.get("requests", [body])
            assert body.get("executionType", 0) != 2, "parallel batches hang OBS"
            results = self.run(requests, body.get("haltOnFailure"))
            if not self.silent_on & {request["requestType"] for request in requests}:
                reply = {"results": results} if "requests" in body else results[0]
                await self.send(
                    link, 9 if "requests" in body else 7, requestId=body["requestId"], **reply
                )
        return None

    async def send(self, link, op, **body):
        await link.send(json.dumps({"op": op, "d": body}))

    def run(self, requests, halt):
        ready, self.not_ready_for = not self.not_ready_for, max(0, self.not_ready_for - 1)
        results, variables = [], {}
        for request in requests:
            kind, fields = request["requestType"], request["requestData"]
            fields |= {
                key: variables[name] for key, name in request.get("inputVariables", {}).items()
            }
            try:
                if not ready:
                    raise Declined(207)
                self.received.append(kind)
                code, data = 100, self.answer(kind, fields) or {}
                variables |= {
                    name: data[key] for name, key in request.get("outputVariables", {}).items()
                }
            except Declined as declined:
                code, data = declined.args[0], {}
            results.append(
                {"requestType": kind, "requestStatus": {"code": code}, "responseData": data}
            )
            if halt and code not in (100, 207):
                break
        return results

    def answer(self, kind, fields):
        name = fields.get("inputName") or fields.get("sourceName")
        if name not in (None, "Main", *self.inputs) and kind != "CreateInput":
            raise Declined(600)
        source = self.inputs.get(name, {"private": {}})
        item = next((i for i in self.items if i["sceneItemId"] == fields.get("sceneItemId")), None)
        listed = ["inputName", "inputKind", "inputUuid", "inputKindCaps"]
        match kind:
            case "GetVersion":
                return {"obsVersion": "31.1.0", "platform": "windows", "padding": self.padding}
            case "GetSceneList":
                scenes = [{"sceneName": "Main", "sceneUuid": "main"}]
                return {
                    "scenes": scenes,
                    "currentProgramSceneName": "Main",
                    "currentPreviewSceneName": None,
                }
            case "GetInputList":
                wanted = fields.get("inputKind")
                inputs = [
                    each for each in self.inputs.values() if wanted in (None, each["inputKind"])
                ]
                return {"inputs": [{key: each[key] for key in listed} for each in inputs]}
            case "CreateInput":
                return self.create(name, fields)
            case "GetInputSettings":
                return {key: source[key] for key in ("inputSettings", "inputKind")}
            case "SetInputSettings":
                kept = source["inputSettings"] if fields["overlay"] else {}
                source["inputSettings"] = kept | fields["inputSettings"]
            case "GetSourcePrivateSettings":
                return {"sourceSettings": source["private"]}
            case "SetSourcePrivateSettings":
                source["private"] |= fields["sourceSettings"]
            case "SetSceneItemTransform":
                item["sceneItemTransform"] |= fields["sceneItemTransform"]
            case "SetSceneItemEnabled":
                item["sceneItemEnabled"] = fields["sceneItemEnabled"]
            case _:
                return self.constant(kind)
        return None

    def constant(self, kind):
        replies = {
            "Sleep": {},
            "GetGroupList": {"groups": []},
            "GetSceneCollectionList": {"currentSceneCollectionName": "Untitled"},
            "GetInputKindList": {"inputKinds": KINDS},
            "GetVideoSettings": {"baseWidth": 1920, "baseHeight": 1080},
            "GetSceneItemList": {"sceneItems": self.items},
            "GetSourceFilterList": {"filters": []},
            "GetSourceActive": {"videoActive": False, "videoShowing": False},
        }
        if kind not in replies:
            raise Declined(204)
        return replies[kind]

    def create(self, name, fields):
        if fields["inputKind"] not in KINDS:
            raise Declined(605)
        made = {"inputUuid": str(uuid4()), "sceneItemId": len(self.items) + 1}
        self.inputs[name] = fields | made | {"private": {}, "inputKindCaps": 1}
        self.items.append(
            {key: fields[key] for key in ("inputKind", "sceneItemEnabled")}
            | {"sourceName": name, "sourceUuid": made["inputUuid"], "isGroup": None}
            | {"sceneItemId": made["sceneItemId"], "sceneItemIndex": len(self.items)}
            | {"sceneItemLocked": False, "sceneItemBlendMode": "OBS_BLEND_NORMAL"}
            | {"sceneItemTransform": dict(TRANSFORM)}
        )
        return made
