"""Runs a command with a Deployment's volumes, variables and arguments, on loopback.

Usage: as-pod.py OBJECTS.json FOLDER COMMAND [PORT_NAME=NUMBER]...
"""

import base64
import json
import os
import sys
from pathlib import Path


def main(objects_file: str, folder: str, command: str, *ports: str) -> None:
    items = json.loads(Path(objects_file).read_text())["items"]
    objects = {(item["kind"], item["metadata"]["name"]): item for item in items}
    pod = objects["Deployment", "sqlguard"]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    volumes = {volume["name"]: volume for volume in pod["volumes"]}

    free = dict(port.split("=") for port in ports)
    swaps = {str(port["containerPort"]): free[port["name"]] for port in container["ports"]}
    swaps["0.0.0.0"] = "127.0.0.1"

    for mount in container["volumeMounts"]:
        volume = volumes[mount["name"]]
        if "secret" in volume:
            data = objects["Secret", volume["secret"]["secretName"]]["data"]
            files = {name: base64.b64decode(value) for name, value in data.items()}
        else:
            data = objects["ConfigMap", volume["configMap"]["name"]]["data"]
            files = {name: value.encode() for name, value in data.items()}
        place = Path(folder, mount["name"])
        place.mkdir(parents=True)
        for name, content in files.items():
            (place / name).write_bytes(content)
        swaps[mount["mountPath"]] = str(place)

    def here(text: str) -> str:
        flag, equals, value = text.rpartition("=")
        head, slash, file = value.rpartition("/")
        value = swaps.get(value, swaps.get(head, head) + slash + file)
        return flag + equals + value

    for variable in container["env"]:
        if "valueFrom" in variable:
            kind, resource = variable["valueFrom"]["resourceFieldRef"]["resource"].split(".")
            swaps[f"$({variable['name']})"] = container["resources"][kind][resource]
        else:
            os.environ[variable["name"]] = here(variable["value"])
    os.execvp(command, [command, *map(here, container["args"])])


if __name__ == "__main__":
    main(*sys.argv[1:])
