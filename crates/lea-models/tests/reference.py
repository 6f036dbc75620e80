"""Writes what the authors' own code makes of one picture, to compare Léa's with. `scripts/check-models` runs it.

Into the first folder go the small samples that the usual tests read. Into the second go whole detectors in ONNX, each
with the boxes that it gives: DETR with its real weights, and the others with random ones.
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import skimage.data
import torch
import transformers as hf
from PIL import Image
from tokenizers.pre_tokenizers import ByteLevel
from transformers.models.grounding_dino import modeling_grounding_dino
from ultralytics.data.augment import LetterBox
from ultralytics.nn.tasks import DetectionModel
from ultralytics.utils.nms import non_max_suppression
from ultralytics.utils.ops import scale_boxes

PHRASES = ["button", "icon", "text field", "checkbox", "radio button", "drop down list", "save"]
samples, whole = Path(sys.argv[1]), Path(sys.argv[2])
torch.set_grad_enabled(False)
torch.manual_seed(1)


def pattern(width, height):
    y, x = np.mgrid[:height, :width]
    return np.stack([x * 2, y * 3, (x // 9 + y // 7) % 2 * 200], -1).astype(np.uint8)


def rounded(tensor):
    return [round(value, 4) for value in tensor.flatten().tolist()]


def letterboxed(picture, side):
    return torch.from_numpy(LetterBox((side, side))(image=picture)).permute(2, 0, 1)[None] / 255


def yolo_boxes(output, pixels, picture):
    (found,) = non_max_suppression(output.clone(), 0.25, 0.7)
    return {"boxes": scale_boxes(pixels.shape[2:], found[:, :4], picture.shape), "scores": found[:, 4]}


def best_first(found):
    return [
        rounded(torch.cat([found["boxes"][at], found["scores"][at, None]])) for at in found["scores"].argsort().flip(0)
    ]


def finish(family, processor, outputs, picture):
    sizes = [picture.shape[:2]]
    if family == "detr":
        return processor.post_process_object_detection(outputs, 0.5, sizes)[0]
    return processor.post_process_object_detection(outputs, 0.1 if family == "owlv2" else 0.25, sizes)[0]


def write_detector_samples():
    picture, within, cases = pattern(100, 70), {"shortest_edge": 48, "longest_edge": 64}, []

    def add(family, size, pixels, outputs, found):
        tables = [{"rows": own.shape[1], "columns": own.shape[2], "values": rounded(own)} for own in outputs]
        cases.append(
            {
                "family": family,
                "processor": {"size": size},
                "size": list(pixels.shape[:1:-1]),
                "pixels": rounded(pixels.flatten()[::53]),
                "outputs": tables,
                "boxes": best_first(found),
            }
        )

    pixels = letterboxed(picture, 64)
    places = torch.tensor([[24.0, 28, 20, 12], [40, 36, 10, 14]]).repeat(8, 1) + torch.rand(16, 4) * 3
    columns = torch.cat([places, torch.rand(16, 2) * 0.6], 1).T[None]
    final = torch.cat([places[:7, :2], places[:7, :2] + places[:7, 2:] / 2, torch.rand(7, 1), torch.zeros(7, 1)], 1)[
        None
    ]
    for output in (columns, final):
        add("yolo", {"longest_edge": 64}, pixels, [output], yolo_boxes(output, pixels, picture))
    for family, processor, size in [
        ("detr", hf.DetrImageProcessor, within),
        ("owlv2", hf.Owlv2ImageProcessor, {"width": 48, "height": 48}),
        ("grounding_dino", hf.GroundingDinoImageProcessor, within),
    ]:
        processor = processor(size=size)
        outputs = SimpleNamespace(logits=torch.randn(1, 10, 4) * 2 - 3, pred_boxes=torch.rand(1, 10, 4) / 2)
        pixels = processor(images=picture, return_tensors="pt")["pixel_values"]
        add(family, size, pixels, [outputs.logits, outputs.pred_boxes], finish(family, processor, outputs, picture))
    (samples / "detectors.json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")


def write_encoder(folder, model, side, mean, spread):
    pixels = torch.tensor((pattern(side, side) / 255 - mean) / spread).float().permute(2, 0, 1)[None]
    output = model.eval()(pixel_values=pixels)
    vector = output.image_embeds[0] if "image_embeds" in output else output.last_hidden_state[0, 1:].mean(0)
    model.save_pretrained(folder)
    (folder / "expected.json").write_text(json.dumps({"side": side, "vector": rounded(vector)}) + "\n")


def write_encoders():
    tiny = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "patch_size": 2, "image_size": 10}
    dino = hf.Dinov2Model(hf.Dinov2Config(**tiny, mlp_ratio=2))
    clip = hf.CLIPVisionModelWithProjection(hf.CLIPVisionConfig(**tiny, intermediate_size=24, projection_dim=12))
    for weight in [*dino.parameters(), *clip.parameters()]:
        weight.add_(torch.randn_like(weight) * 0.3)
    imagenet = (hf.image_utils.IMAGENET_DEFAULT_MEAN, hf.image_utils.IMAGENET_DEFAULT_STD)
    write_encoder(samples / "dinov2", dino, 24, *imagenet)
    write_encoder(samples / "clip", clip, 10, hf.image_utils.OPENAI_CLIP_MEAN, hf.image_utils.OPENAI_CLIP_STD)
    write_encoder(whole / "dinov2", hf.AutoModel.from_pretrained("facebook/dinov2-small"), 168, *imagenet)


def write_fixed_detectors():
    """One always sees an icon in the middle, and the other gives outputs of no known shape."""
    middle = np.zeros((1, 5, 8), np.float32)
    middle[0, :, 0] = [32, 32, 8, 8, 0.9]
    for name, output in [("middle", middle), ("misshapen", middle[:, :2])]:
        make = onnx.helper
        ends = [
            [make.make_tensor_value_info(end, 1, shape)]
            for end, shape in [("images", [1, 3, 64, 64]), ("output0", output.shape)]
        ]
        node = make.make_node("Identity", ["fixed"], ["output0"])
        model = make.make_model(make.make_graph([node], name, *ends, [onnx.numpy_helper.from_array(output, "fixed")]))
        make.set_model_props(model, {"names": "{0: 'icon'}"})
        onnx.save(model, samples / f"{name}.onnx")


class Exported(torch.nn.Module):
    def __init__(self, model, names):
        super().__init__()
        self.model, self.names = model, names

    def forward(self, *inputs):
        outputs = self.model(**dict(zip(self.names, inputs, strict=True)))
        return outputs.logits, outputs.pred_boxes


def export(family, model, processor, picture, text):
    folder, inputs = whole / family, {**processor(images=picture, return_tensors="pt"), **text}
    model.eval().config.save_pretrained(folder)
    processor.save_pretrained(folder)
    free = (
        {"pixel_values": {2: "height", 3: "width"}, "pixel_mask": {1: "height", 2: "width"}}
        if family == "detr"
        else None
    )
    torch.onnx.export(
        Exported(model, list(inputs)).eval(),
        tuple(inputs.values()),
        folder / "model.onnx",
        dynamo=False,
        opset_version=18,
        input_names=list(inputs),
        output_names=["logits", "pred_boxes"],
        dynamic_axes=free,
    )
    expect(folder, picture, finish(family, processor, model(**inputs), picture))


def expect(folder, picture, found):
    Image.fromarray(picture).save(folder / "picture.png")
    (folder / "boxes.json").write_text(json.dumps(best_first(found)))


def write_whole_detectors():
    picture, name = skimage.data.coffee(), "facebook/detr-resnet-50"
    export(
        "detr",
        hf.AutoModelForObjectDetection.from_pretrained(name),
        hf.AutoImageProcessor.from_pretrained(name),
        picture,
        {},
    )

    # Random weights turn OpenCV's rounding of a grey level into other boxes. This picture is halved without any.
    doubled = picture[100:313, 140:460].repeat(2, 0).repeat(2, 1)
    yolo, pixels = DetectionModel("yolo11n.yaml", nc=2, verbose=False), letterboxed(doubled, 320)
    for norm in (layer for layer in yolo.modules() if isinstance(layer, torch.nn.BatchNorm2d)):
        norm.momentum = 1
    yolo.train()(pixels)
    for branch in yolo.model[-1].cv3:
        branch[-1].bias.fill_(-2.2)
    found = yolo_boxes(yolo.eval()(pixels)[0], pixels, doubled)
    yolo.model[-1].export, yolo.model[-1].format = True, "onnx"
    (whole / "yolo").mkdir(exist_ok=True)
    torch.onnx.export(yolo, pixels, whole / "yolo/model.onnx", dynamo=False, opset_version=18)
    expect(whole / "yolo", doubled, found)

    small = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    letters = [letter + end for letter in sorted(ByteLevel.alphabet()) for end in ("", "</w>")]
    words = [*letters, "on</w>", "ic", "icon</w>", "<|startoftext|>", "<|endoftext|>"]
    merges = [("o", "n</w>"), ("i", "c"), ("ic", "on</w>")]
    speller = hf.CLIPTokenizer(vocab={word: at for at, word in enumerate(words)}, merges=merges, pad_token="!")
    speller.save_pretrained(whole / "owlv2")
    owl = hf.Owlv2Config(
        text_config=small | {"vocab_size": len(words)}, vision_config=small | {"image_size": 96}, projection_dim=32
    )
    text = speller(PHRASES, padding="max_length", max_length=16, return_tensors="pt", return_token_type_ids=False)
    export(
        "owlv2",
        hf.Owlv2ForObjectDetection(owl),
        hf.Owlv2ImageProcessor(size={"width": 96, "height": 96}),
        picture,
        text,
    )

    speller = hf.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    speller.save_pretrained(whole / "grounding_dino")
    swin = hf.SwinConfig(embed_dim=16, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4])
    dino = hf.GroundingDinoConfig(
        backbone_config=swin,
        text_config=small,
        d_model=32,
        encoder_layers=1,
        decoder_layers=2,
        num_queries=12,
        encoder_ffn_dim=64,
        decoder_ffn_dim=64,
        encoder_attention_heads=2,
        decoder_attention_heads=2,
    )
    processor = hf.GroundingDinoImageProcessor(size={"shortest_edge": 224, "longest_edge": 400})
    text = speller(". ".join(PHRASES) + ".", return_tensors="pt")
    # The exporter lacks the operators that make these masks, which only depend on the text.
    marks = torch.tensor(speller.convert_tokens_to_ids(["[CLS]", "[SEP]", ".", "?"]))
    masks = modeling_grounding_dino.generate_masks_with_special_tokens_and_transfer_map(text["input_ids"], marks)
    modeling_grounding_dino.generate_masks_with_special_tokens_and_transfer_map = lambda *_, **__: masks
    # As for YOLO, no rounding: this part has the network's size. The small samples check the resizing.
    export("grounding_dino", hf.GroundingDinoForObjectDetection(dino), processor, picture[88:312, 132:468], text)


write_detector_samples()
write_encoders()
write_fixed_detectors()
write_whole_detectors()
