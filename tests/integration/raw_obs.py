"""The tests' own view of OBS. It shares no code with the product, and has no limits."""

import io
import json
import time
from base64 import b64decode, b64encode
from hashlib import sha256
from uuid import uuid4

from PIL import Image
from websockets.sync.client import connect

HOME_SCENE = "Main"


class Declined(Exception):
    pass


def wait_for(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out waiting for a condition"
        time.sleep(0.01)
    return value


def digest(text):
    return b64encode(sha256(text.encode()).digest()).decode()


class RawObs:
    """Call it with a request type and its fields."""

    def __init__(self, url, password, events=0):
        self.socket = connect(url, max_size=None, proxy=None, compression=None).__enter__()
        challenge = json.loads(self.socket.recv())["d"]["authentication"]
        answer = digest(digest(password + challenge["salt"]) + challenge["challenge"])
        self.send(1, rpcVersion=1, authentication=answer, eventSubscriptions=events)
        self.socket.recv()
        self.events = []

    def send(self, op, **body):
        self.socket.send(json.dumps({"op": op, "d": body}))

    def receive(self):
        while (message := json.loads(self.socket.recv(timeout=30)))["op"] == 5:
            self.events.append((message["d"]["eventType"], message["d"].get("eventData", {})))
        return message["d"]

    def __call__(self, request, **fields):
        self.send(6, requestType=request, requestId="0", requestData=fields)
        reply = self.receive()
        if not reply["requestStatus"]["result"]:
            raise Declined(request, reply["requestStatus"])
        return reply.get("responseData", {})

    def batch(self, requests, execution=0):
        bodies = [{"requestType": kind, "requestData": fields} for kind, fields in requests]
        self.send(8, requestId="0", executionType=execution, requests=bodies)
        return [result.get("responseData") for result in self.receive()["results"]]

    def close(self):
        self.socket.close()

    def scenes(self):
        return [scene["sceneName"] for scene in self("GetSceneList")["scenes"]]

    def inputs(self):
        return sorted(entry["inputName"] for entry in self("GetInputList")["inputs"])

    def items(self, scene=HOME_SCENE):
        return self("GetSceneItemList", sceneName=scene)["sceneItems"]

    def names(self, scene=HOME_SCENE):
        return [item["sourceName"] for item in self.items(scene)]

    def settings(self, name):
        return self("GetInputSettings", inputName=name)["inputSettings"]

    def add(self, name, kind, scene=HOME_SCENE, **settings):
        fields = {"sceneName": scene, "inputName": name, "inputKind": kind}
        return self("CreateInput", **fields, inputSettings=settings)["sceneItemId"]

    def picture(self, source=HOME_SCENE):
        """What OBS draws, two frames from now, at its own size."""
        self.batch([("Sleep", {"sleepFrames": 2})], execution=1)
        fields = {"sourceName": source, "imageFormat": "png", "imageCompressionQuality": 90}
        data = self("GetSourceScreenshot", **fields)["imageData"].partition(",")[2]
        return Image.open(io.BytesIO(b64decode(data))).convert("RGBA")

    def drawn(self, source=HOME_SCENE):
        """Left, top, right and bottom of everything that is not transparent."""
        return self.picture(source).getchannel("A").getbbox()

    def switch(self, scene):
        self("SetCurrentProgramScene", sceneName=scene)
        wait_for(lambda: self("GetSceneList")["currentProgramSceneName"] == scene)

    def record(self, on):
        if self("GetRecordStatus")["outputActive"] != on:
            reply = self("StartRecord" if on else "StopRecord")
            wait_for(lambda: self("GetRecordStatus")["outputActive"] == on, 30)
            return reply.get("outputPath")
        return None

    def reset(self):
        """Leave one empty scene, on program, and nothing else."""
        self.record(False)
        if self("GetStudioModeEnabled")["studioModeEnabled"]:
            self("SetStudioModeEnabled", studioModeEnabled=False)
        self("SetCurrentSceneTransition", transitionName="Cut")
        old = {name: uuid4().hex for name in self.scenes()}
        self.batch([("SetSceneName", {"sceneName": a, "newSceneName": b}) for a, b in old.items()])
        inputs = {name: uuid4().hex for name in self.inputs()}
        self.batch(
            [("SetInputName", {"inputName": a, "newInputName": b}) for a, b in inputs.items()]
        )
        self("CreateScene", sceneName=HOME_SCENE)
        self.switch(HOME_SCENE)
        time.sleep(0.05 * bool(inputs))  # OBS can crash if it destroys what its window still lists.
        for scene in old.values():
            ids = [item["sceneItemId"] for item in self.items(scene)]
            self.batch([("RemoveSceneItem", {"sceneName": scene, "sceneItemId": i}) for i in ids])
        self.batch([("RemoveScene", {"sceneName": scene}) for scene in old.values()])
        self.batch([("RemoveInput", {"inputName": name}) for name in inputs.values()])
        wait_for(lambda: self.scenes() == [HOME_SCENE] and not self.inputs())


def state_of(obs):
    """Everything that an edit can change, by name, without ids."""

    def filters(name):
        return obs("GetSourceFilterList", sourceName=name)["filters"]

    def shaped(item):
        transform = dict(item["sceneItemTransform"])
        derived = ["width", "height", "sourceWidth", "sourceHeight"]
        unused = ["boundsWidth", "boundsHeight"] * (transform["boundsType"] == "OBS_BOUNDS_NONE")
        kept = {k: v for k, v in transform.items() if k not in derived + unused}
        flags = ["sourceName", "sceneItemEnabled", "sceneItemLocked", "sceneItemBlendMode"]
        return {key: item[key] for key in flags} | kept

    def audio(name):
        parts = ["Mute", "Volume", "AudioBalance", "AudioSyncOffset", "AudioTracks"]
        return obs.batch([(f"GetInput{part}", {"inputName": name}) for part in parts])

    return {
        "scenes": {name: ([*map(shaped, obs.items(name))], filters(name)) for name in obs.scenes()},
        "inputs": {name: (obs.settings(name), filters(name), audio(name)) for name in obs.inputs()},
    }
